"""What a clean-up would leave out."""

from pha_core.curation.cleaning.outsiders import outsiders_of
from pha_core.curation.cleaning.planning import plan_cleaning
from pha_core.curation.cleaning.result import Cleaning, CleaningRules
from pha_core.views.work import Work


def proposed_cleaning(work: Work, rules: CleaningRules) -> Cleaning:
    run, alignment, outsiders = work.run, work.alignment(), dict[int, str]()
    if rules.outsiders:
        overlaid = run.kept_alignment or run.edited or run.settings.one_family
        looking = run.task(outsiders_of, alignment, run.settings.encoding if overlaid else None)
        outsiders = work.need(looking, "Looking for outsiders")
    task = run.task(plan_cleaning, alignment, outsiders, rules, work.workspace.reference_row)
    return work.need(task, "Applying the rules")
