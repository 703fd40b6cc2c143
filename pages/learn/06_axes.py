"""6. PCA and MDS."""

from pha_core.lessons import axes
from pha_core.lessons.figures import axes as draw
from pha_core.lessons.figures.parts import progress_curve
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider

DATA = ("24 samples, 6 features", "The tree lesson's five")


def turning() -> None:
    lesson.say(
        """Project the data *A* onto an axis *W*, and each point becomes one number: *B* = *AW*.
        Rebuild it as *A*′ = *BW*ᵀ, and what is missing is the **reconstruction error**. **PCA**,
        principal component analysis, finds the axis that keeps the most **variance**, or
        spread."""
    )
    with lesson.controls():
        angle = slider("Angle of the axis", "angle", 0, 180, 5, 100, "°", play=9)
        shadow = axes.shadow(axes.tilted_cloud(), angle)
        lesson.readouts({"Variance kept": f"{shadow.kept:.0%}", "Error": f"{shadow.error:.0%}"})
    lesson.pictures(
        {"projection": draw.shadow_figure(shadow), "variance": draw.variance_curves(shadow)}
    )
    lesson.try_this(
        "Find the angle that keeps the most variance. Is another angle better for the error?",
        f"""No: both are best at {axes.TILT}°, since by Pythagoras
        they always add up to 100%. That axis is the first **principal component**, the top
        eigenvector of the covariance matrix, and the second is at right angles to it. For an
        alignment, the features are a 0 or 1 for each letter in each column.""",
    )


def stress() -> None:
    lesson.say(
        """**MDS**, multidimensional scaling, needs only distances. It scatters points on the page
        and nudges them until the drawn distances match the true ones. **Stress** is the mismatch
        that remains: the root of the summed squared errors, relative to the true distances."""
    )
    with lesson.controls():
        step = slider("Step", "step", 0, axes.MOST_STEPS, 1, 6, play=8)
        found = lesson.computed(axes.scaling, choice("Data", "data", DATA) == DATA[1])
        lesson.readouts({"Stress": f"{found.stresses[step]:.2f}"})
    lesson.pictures(
        {
            "layout": draw.moving_points(found, step),
            "distances": draw.distance_check(found, step),
            "stress": progress_curve("Stress never rises", found.stresses, step, "Stress"),
        },
        (4, 3, 3),
    )
    lesson.try_this(
        "Play to the end with the five sequences. Why does the stress not reach 0?",
        """Those distances do not fit on a page, so some must be stretched and others squeezed. PCA
        can only turn the data and look from one side, which never lengthens a distance. MDS may
        bend the data, and its axes mean nothing: the picture can be turned or mirrored freely.""",
    )


lesson.teach(
    "axes", {"Turn the axis (PCA)": turning, "Watch stress fall (MDS)": stress}, "projections"
)
