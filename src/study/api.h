/* Public declarations of src/study. */
