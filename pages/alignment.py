"""The alignment: view it, see how it was built, compare it, trim it and download it."""

import streamlit as st

from pha_core.figures.alignment_scene import summarise_columns
from pha_core.ui import jobs, results, text
from pha_core.ui.alignment.accuracy import show_accuracy
from pha_core.ui.alignment.comparison import current_comparison, show_comparison
from pha_core.ui.alignment.evidence import show_evidence
from pha_core.ui.alignment.files import download_control, trimming_control
from pha_core.ui.alignment.view import look_controls, show_view

text.header(
    "Alignment",
    "Residues in one column are thought to descend from the same ancestral residue.",
    """
Each row is a sequence, and a dash is a gap. The band left of the names is its cluster or group.

- **Confidence** estimates the chance that a residue is in the right column.
- **Conservation** is 1 where all rows hold the same residue; **consensus** is the commonest one.
- **Guideposts** are groups of residues joined by strong reciprocal best hits: pairs that are each
  other's best match. ▼ marks a column where one holds over half of the family's representatives
  or, in a mix of families, of one cluster's.
- **Subfamily-specific** columns ◆ are alike within each group and differ between groups.

Drag over names, the ruler or the cells to select; the other pages follow. Click a band to select
its group. The strip on top is the whole alignment: click it to move.

**Keys:** arrows, Page Up, Page Down, Home and End move; with Shift they select. R selects a row,
C a column, and Esc clears. N goes to the next motif match. Plus and minus zoom.
""",
)

alignment = results.alignment()
summary = jobs.need(results.analysis().task(summarise_columns, alignment), "Measuring conservation")
comparison = current_comparison(alignment)

with st.container(horizontal=True, vertical_alignment="center"):
    look = look_controls(alignment, comparing=comparison is not None)
    trimming = trimming_control(alignment)
    download_control(alignment, summary, trimming)
show_view(alignment, summary, look, trimming, comparison)

panels = {
    "Accuracy": show_accuracy,
    "How this was built": show_evidence,
    "Compare": show_comparison,
}
text.show_tabs(panels, alignment, key="alignment-tab")
