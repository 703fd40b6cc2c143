"""Serving the app, without Streamlit: background jobs, links, access and warming up."""
