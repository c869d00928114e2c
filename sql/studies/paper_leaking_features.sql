-- One row is a cleaned rating with JCP and MCP as the ratings paper publishes them. They LEAK: each is computed at
-- the row's own rating, so it contains the answer. Never predict with them; `features_likelihood` is the honest form.
-- mouse_seconds: Seconds spent moving the mouse.
-- page_seconds: Seconds spent on the page.
-- jcp: The product over its classes of P(class | its own rating).
-- mcp: The mean over its classes of P(class | its own rating).
with by_list as (
    select t.class_list_id, t.rating, product(p.probability) as jcp, avg(p.probability) as mcp
    from paper_tokens as t
    inner join paper_class_probabilities as p on t.class = p.class and t.rating = p.rating
    group by all
)

select
    v.rating_id,
    v.rating,
    v.relevant,
    v.novelty,
    v.readability,
    v.authority,
    v.mouse_seconds,
    v.page_seconds,
    by_list.jcp,
    by_list.mcp
from paper_visits as v
inner join by_list on v.class_list_id = by_list.class_list_id and v.rating = by_list.rating
