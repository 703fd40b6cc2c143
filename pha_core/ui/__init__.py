"""The Streamlit front: shared state, background jobs and the panels that pages lay out."""
