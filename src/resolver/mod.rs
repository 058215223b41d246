//! What OLM would install, or why it cannot.
