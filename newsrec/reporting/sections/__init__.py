"""One module a section. Each runs its queries and words its findings; its template lays them out."""
