-- One row is a row of `sends`, under the reader who has since logged in if it was sent to a cookie. Bots are left out.
-- send: The name of the newsletter, alert or widget.
-- sent_at: The time that the list was for (UTC).
-- experiment: The live test that the list was part of, if any.
-- arm: The reader's arm in that test.
with named as (
    select s.send, s.sent_at, coalesce(c.user_id, s.user_id) as user_id, s.article_id, s.model, s.experiment, s.arm
    from sends as s
    left join cookie_periods as c on s.user_id = c.cookie_id and s.sent_at >= c.held_from and s.sent_at < c.held_until
)

select named.* from named
anti join bots on named.user_id = bots.user_id
