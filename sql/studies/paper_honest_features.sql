-- One row is JCP and MCP for one possible rating, of a fold's rows with one list of classes, in one round of the
-- study's cross-validation.
-- Counts leave out the row's own fold and the round's test fold, so no tested rating reaches a model or its inputs.
-- P(class | rating) is shrunk towards P(class) as if by 50 more ratings.
-- fold: The rows' own fold.
-- test_fold: The fold that this round tests on.
-- level: The possible rating.
-- jcp: The product over its classes of P(class | level), as a share of the sum over the levels.
-- mcp: The mean over its classes of P(class | level), as a share of the sum over the levels.
with tokens as (
    select distinct class_list_id, class from paper_tokens
),

fold_counts as (
    select t.class, r.level, r.fold, count(*) as n
    from tokens as t
    inner join paper_rows as r on t.class_list_id = r.class_list_id
    group by all
),

fold_totals as (
    select level, fold, count(*) as n from paper_rows
    group by all
),

totals as (
    select
        tested.test_fold,
        own.fold,
        f.level,
        coalesce(sum(f.n) filter (f.fold not in (tested.test_fold, own.fold)), 0)::double as n
    from range(5) as tested (test_fold)
    cross join range(5) as own (fold)
    cross join fold_totals as f
    group by all
),

counts as (
    select
        t.*,
        c.class,
        coalesce(sum(c.n) filter (c.level = t.level and c.fold not in (t.test_fold, t.fold)), 0)::double as hits
    from totals as t
    cross join fold_counts as c
    group by all
),

probabilities as (
    select *, (hits + 50 * (sum(hits) over levels + 1) / (sum(n) over levels + 2)) / (n + 50) as probability
    from counts
    window levels as (partition by test_fold, fold, class)
),

-- Dividing by the likeliest level keeps a long product from vanishing, and changes no share.
relative as (
    select *, ln(probability / max(probability) over (partition by test_fold, fold, class))::float as log_ratio
    from probabilities
),

combined as (
    select
        t.class_list_id,
        p.fold,
        p.test_fold,
        p.level,
        exp(sum(p.log_ratio)) as joint,
        sum(p.probability::float) as total
    from tokens as t
    inner join relative as p on t.class = p.class
    semi join paper_rows as r on t.class_list_id = r.class_list_id and p.fold = r.fold
    group by all
)

select * exclude (joint, total), joint / sum(joint) over levels as jcp, total / sum(total) over levels as mcp
from combined
window levels as (partition by class_list_id, fold, test_fold)
