"""The alignment: view it, see how it was built, compare it, trim it and download it."""

import streamlit as st

from pha_core.ui import options, results, text
from pha_core.ui.alignment.accuracy import show_accuracy
from pha_core.ui.alignment.comparison import current_comparison, show_comparison
from pha_core.ui.alignment.editing import editing_switch, keep_viewer_up
from pha_core.ui.alignment.evidence import show_evidence
from pha_core.ui.alignment.files import download_control, trimming_control
from pha_core.ui.alignment.tracks import show_hidden_marks, tracks_control
from pha_core.ui.alignment.view import look_controls, show_view
from pha_core.views.alignment import column_summary
from pha_core.views.tracks import all_tracks

text.header(
    "Alignment",
    "Residues in one column are thought to descend from the same ancestral residue.",
    """
Each row is a sequence, and a dash is a gap. The band left of the names is its cluster or group.

- **Colour** marks what is conserved: residues whose kind fills most of their column.
- **Tracks** above the rows show what is known: structure, features from UniProt, and your marks.
  **Burial** is how deep inside the structure a residue lies.
- **Confidence** estimates the chance that a residue is in the right column.
- **Conservation** is 1 where all rows hold the same residue; **consensus** is the commonest one.
- **Guideposts** are groups of residues joined by strong reciprocal best hits: pairs that are each
  other's best match. ▼ marks a column where one holds over half of the family's representatives
  or, in a mix of families, of one cluster's.
- **Subfamily-specific** columns ◆ are alike within each group and differ between groups.

Type `G12` in the search box to go to that residue of the reference. Drag over names, the
ruler or the cells to select; the other pages follow. Click a band to select its group.
The strip on top is the whole alignment: click it to move.

**Keys:** arrows, Page Up, Page Down, Home and End move; with Shift they select. R selects a row,
C a column, and Esc clears. N goes to the next motif match. Plus and minus zoom.

**Edit** lets you move residues by hand. Space and Backspace then slide the selection, I inserts a
gap column, Delete removes empty ones, A realigns the selection, and Ctrl+Z undoes.
""",
)

work = results.work()
alignment = work.alignment()
keep_viewer_up(work, alignment)
summary = column_summary(work, alignment)
comparison = current_comparison(work, alignment)

controls = st.container(horizontal=True, vertical_alignment="center")
with st.container():  # one slot, so that the viewer is not built anew after a progress bar
    tracks = all_tracks(work, alignment)
    show_hidden_marks(work.workspace)
with controls:
    rows = look_controls(work, alignment, comparing=comparison is not None)
    tracks_control(work, tracks)
    trimming = trimming_control(work, alignment)
    download_control(tracks, summary, trimming)
    editing_switch()
show_view(work, alignment, rows, trimming, comparison, tracks)

tabs = {"accuracy": show_accuracy, "evidence": show_evidence, "compare": show_comparison}
options.tabs("alignment_tab", tabs, alignment)
