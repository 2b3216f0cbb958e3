/* Public declarations of src/impact. */
