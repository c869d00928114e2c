-- One row is a rating's JCP and MCP as the ratings paper publishes them. They LEAK: each is computed at the row's
-- own rating, so it contains the answer. Never predict with them; `features_likelihood` is the honest form.
-- jcp: The product over its classes of P(class | its own rating).
-- mcp: The mean over its classes of P(class | its own rating).
select t.rating_id, product(p.probability) as jcp, avg(p.probability) as mcp
from paper_tokens as t
inner join paper_class_probabilities as p on t.class = p.class and t.rating = p.rating
group by all
