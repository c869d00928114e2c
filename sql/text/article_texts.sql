-- One row is a part of a story that has text.
-- text: The text as it was loaded.
-- is_used: Whether `settings.text_fields` names the field.
with fields as (
    unpivot (select article_id, title, source, abstract, body from articles)
    on title, source, abstract, body into name field value text
)

select
    fields.article_id,
    fields.field,
    fields.text,
    list_contains(settings.text_fields, fields.field) as is_used
from fields
cross join settings
