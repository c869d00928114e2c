-- One row is a class that the publisher or any reader has given a story, at any time.
select article_id, class from article_classes
union
select article_id, class from rating_classes
