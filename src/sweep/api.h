/* Public declarations of src/sweep. */
