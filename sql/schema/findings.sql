-- What the studies of both papers conclude.

create table if not exists study_findings (
    run_id integer not null,
    position integer not null,
    claim varchar not null,
    verdict varchar not null,
    evidence varchar not null
);
comment on table study_findings is 'One row is a claim of a paper, and whether a run of its study bears it out.';
comment on column study_findings.claim is 'What the paper concludes.';
comment on column study_findings.verdict is 'holds, partly holds, does not hold, or untested.';
comment on column study_findings.evidence is 'The figures behind the verdict, in words.';
