-- One row is a token of the ratings paper: a normalised class of a rating, the reader's or the publisher's.
select rating_id, class from rating_classes
union all
select v.rating_id, c.class
from paper_visits as v
inner join article_classes as c on v.article_id = c.article_id
anti join rating_classes as typed on v.rating_id = typed.rating_id and c.class = typed.class
where v.rating is not null
