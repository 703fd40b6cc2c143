"""The pictures of the lessons: few marks, drawn large enough for a projector."""
