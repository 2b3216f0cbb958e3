/* Public declarations of src/check. */
