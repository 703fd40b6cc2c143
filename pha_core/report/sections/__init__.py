"""What a report holds: for each section, the function that lists its views."""

from pha_core.report.sections import (
    alignment,
    clusters,
    contacts,
    curation,
    family,
    search,
    sequences,
    variants,
)

SECTIONS = {
    "Input": sequences.views,
    "Search": search.views,
    "Curation": curation.views,
    "Clusters": clusters.views,
    "Alignment": alignment.views,
    "Family": family.views,
    "Contacts": contacts.views,
    "Variants": variants.views,
}
