//! The rules that catalog content must follow.
