"""The pages. They read through `api.service` and write through the API's own routes."""
