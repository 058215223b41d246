//! What a bundle provides and requires.
