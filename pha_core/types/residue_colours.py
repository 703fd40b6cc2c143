"""The colours of residues. Each reads on both a light and a dark page."""


def _scheme(colours: dict[str, str]) -> dict[str, str]:
    return {letter: colour for letters, colour in colours.items() for letter in letters}


RESIDUE_SCHEMES = {
    "Colour-blind safe": _scheme(
        {
            "AVILM": "#D8950B",
            "FWY": "#97865D",
            "KRH": "#3B69F3",
            "DE": "#C81C28",
            "STNQ": "#26A89B",
            "G": "#58D4F8",
            "P": "#9B499C",
            "C": "#E0CC80",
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
    "Zappo": _scheme(
        {
            "ILVAM": "#FFAFAF",
            "FWY": "#FFC800",
            "KRH": "#6464FF",
            "DE": "#FF0000",
            "STNQ": "#00FF00",
            "PG": "#FF00FF",
            "C": "#FFFF00",
        }
    ),
}
