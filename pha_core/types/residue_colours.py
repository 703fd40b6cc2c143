"""The colours of residues. Each reads on both a light and a dark page."""


def _scheme(colours: dict[str, str]) -> dict[str, str]:
    return {letter: colour for letters, colour in colours.items() for letter in letters}


RESIDUE_SCHEMES = {
    "Colour-blind safe": _scheme(
        {
            "AVILM": "#56B4E9",
            "FWY": "#9888F8",
            "KRH": "#1F77C4",
            "DE": "#D55E00",
            "STNQ": "#009E73",
            "G": "#E69F00",
            "P": "#D0C880",
            "C": "#CC79A7",
        }
    ),
    "Clustal": _scheme(
        {
            "AILMFWV": "#80A0F0",
            "KR": "#F01505",
            "DE": "#C048C0",
            "NQST": "#15C015",
            "C": "#F08080",
            "G": "#F09048",
            "P": "#C0C000",
            "HY": "#15A4A4",
        }
    ),
}
