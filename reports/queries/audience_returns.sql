-- Twelve sections, classes and authors: those with a clear association first, then the most read.
with chosen as (
    select
        kind,
        left(name, 80) as name,
        readers,
        return_rate,
        expected_rate,
        difference,
        low,
        high,
        association,
        count(*) over () as tested,
        count_if(association != 'unclear') over () as clear
    from return_rates
    order by association = 'unclear', kind = 'class', readers desc, name asc
    limit 12
)

select * from chosen
order by round(difference, 9) desc, kind desc, name asc
