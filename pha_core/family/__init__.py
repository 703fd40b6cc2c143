"""What an aligned family shows: conservation, subfamily positions, projections and trees."""
