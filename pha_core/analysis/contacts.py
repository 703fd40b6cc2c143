"""The five methods, from an analysis to a contact map."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from pha_core.analysis.run import Analysis
from pha_core.coevolution.choices import METHOD_NAMES, MODEL_ROWS, PROBABILITIES, Method
from pha_core.coevolution.combined import combine, trust
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.cost import check_fits
from pha_core.coevolution.covariance import inverse_covariance, mutual_information
from pha_core.coevolution.language import language_logits
from pha_core.coevolution.pairs import PairTables, excess_overlap
from pha_core.coevolution.potts import fit_potts
from pha_core.coevolution.target import STATES, Target, choose_target
from pha_core.errors import SettingsError, UnavailableError, warn_caller
from pha_core.runtime.arrays import Floats
from pha_core.settings import Settings
from pha_core.tasks import Task, digest
from pha_core.types.alignment import GAP_CODE
from pha_core.types.numbering import Numbering
from pha_core.types.reference import usual_reference

# The power of their excess overlap by which the raw scores of all pairs grow when rows are cut.
_NOISE_POWERS = {"mi": 0.5, "dca": 0.4, "gremlin": 0.3}


def predict_contacts(
    run: Analysis,
    method: Method = "combined",
    *,
    reference: int | str | None = None,
    columns: range | None = None,
    model_rows: int = MODEL_ROWS,
    first_residue: int | None = None,
) -> ContactMap:
    """Which residues of `reference`, an id or a row, touch; within `columns` (from 0) if given.

    The default is a kept alignment's first row, or else the first sequence that is no fragment.
    Its own numbers count on from `first_residue`, or follow the range in its name.

    >>> from pha_core import open_example
    >>> ras = open_example("ras").analysis()
    >>> list(predict_contacts(ras, "mi", columns=range(40)).to_frame())
    ['i', 'j', 'score', 'residue_i', 'residue_j', 'number_i', 'number_j']
    """
    if reference is None:
        reference = usual_reference(run.kept_alignment or run.sequences)
    row = run.sequences.row_of(reference) if isinstance(reference, str) else reference
    target = run.task(choose_target, run.alignment, row, columns).result()
    contacts = contacts_task(run, target, method, model_rows).result()
    warn_caller([target.summary] * (target.strangers > 0))
    warn_caller([target.verdict] * (target.is_shallow and method not in PROBABILITIES))
    return contacts.numbered(Numbering.of(run.sequences[row], first_residue))


def contacts_task(
    run: Analysis, target: Target, method: Method, model_rows: int = MODEL_ROWS
) -> Task[ContactMap]:
    """`combined` shares its two halves with `esm` and `gremlin`, through the store.

    Renumbering computes nothing again, so the result is numbered by name until it is `numbered`.
    """
    target = target.numbered(None)
    if method not in METHOD_NAMES:
        raise SettingsError(f"method must be one of {', '.join(METHOD_NAMES)}, not {method!r}.")
    if model_rows < 1:
        raise SettingsError(f"model_rows must be at least 1, not {model_rows}.")
    if method in ("mi", "dca", "gremlin"):
        return run.task(coevolution_map, target, method)
    chosen = run.settings
    model = Settings(model=chosen.model, device=chosen.device, precision=chosen.precision)
    language = run.task(language_logits, target, model, model_rows)

    def compute() -> ContactMap:
        potts = contacts_task(run, target, "gremlin")
        check_fits(target, "esm" if potts.ready else method, chosen.model)
        logits = language.result()
        if method == "esm":
            return ContactMap(method, target, _probabilities(logits))
        fitted = potts.result() if trust(target.depth_per_column) and target.varies else None
        raw = _probabilities(combine(target, logits, fitted))
        return (
            replace(fitted, method=method, raw=raw) if fitted else ContactMap(method, target, raw)
        )

    return Task(digest([method, language.key]), compute, run.store)


def coevolution_map(target: Target, method: Method) -> ContactMap:
    if not target.varies:
        raise UnavailableError(
            f"{METHOD_NAMES[method]} needs related sequences that differ, and there is only one "
            "distinct sequence in the reference's family. The combined and esm methods work from "
            "a single sequence."
        )
    check_fits(target, method, Settings.model)
    present = target.weights > 0
    codes, weights, known = target.codes[present], target.weights[present], target.known[present]
    noise = excess_overlap(known, weights) ** _NOISE_POWERS[method]
    if method == "mi":
        bits = mutual_information(codes, STATES, weights, GAP_CODE)
        return ContactMap(method, target, bits / noise)
    if method == "dca":
        couplings = inverse_covariance(codes, STATES, weights, known=known)
        return ContactMap(method, target, _strengths(couplings) / noise, couplings)
    model = fit_potts(codes, STATES, weights, known=known)
    raw = _strengths(model.couplings) / noise
    return ContactMap(method, target, raw, model.couplings, model.losses, model.biases)


def _strengths(couplings: PairTables) -> Floats:
    """The root evens out the noise of variable and conserved columns before the correction."""
    return np.sqrt(couplings.norms(GAP_CODE))


def _probabilities(logits: Floats) -> Floats:
    probabilities: Floats = expit(logits)
    np.fill_diagonal(probabilities, 0)
    return probabilities
