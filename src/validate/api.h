/* Public declarations of src/validate. */
