"""Snowplow: the `events` table, a table of page views made from it, or enriched events as headerless TSV."""

import polars as pl

from newsrec.sources.fields import find
from newsrec.sources.formats.delimited import has_width, without_header
from newsrec.sources.formats.table import Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, has_columns, require
from newsrec.sources.values import texts

_ENRICHED = """
    app_id platform etl_tstamp collector_tstamp dvce_created_tstamp event event_id txn_id name_tracker v_tracker
    v_collector v_etl user_id user_ipaddress user_fingerprint domain_userid domain_sessionidx network_userid geo_country
    geo_region geo_city geo_zipcode geo_latitude geo_longitude geo_region_name ip_isp ip_organization ip_domain
    ip_netspeed page_url page_title page_referrer page_urlscheme page_urlhost page_urlport page_urlpath page_urlquery
    page_urlfragment refr_urlscheme refr_urlhost refr_urlport refr_urlpath refr_urlquery refr_urlfragment refr_medium
    refr_source refr_term mkt_medium mkt_source mkt_term mkt_content mkt_campaign contexts se_category se_action
    se_label se_property se_value unstruct_event tr_orderid tr_affiliation tr_total tr_tax tr_shipping tr_city tr_state
    tr_country ti_orderid ti_sku ti_name ti_category ti_price ti_quantity pp_xoffset_min pp_xoffset_max pp_yoffset_min
    pp_yoffset_max useragent br_name br_family br_version br_type br_renderengine br_lang br_features_pdf
    br_features_flash br_features_java br_features_director br_features_quicktime br_features_realplayer
    br_features_windowsmedia br_features_gears br_features_silverlight br_cookies br_colordepth br_viewwidth
    br_viewheight os_name os_family os_manufacturer os_timezone dvce_type dvce_ismobile dvce_screenwidth
    dvce_screenheight doc_charset doc_width doc_height tr_currency tr_total_base tr_tax_base tr_shipping_base
    ti_currency ti_price_base base_currency geo_timezone mkt_clickid mkt_network etl_tags dvce_sent_tstamp
    refr_domain_userid refr_dvce_tstamp derived_contexts domain_sessionid derived_tstamp event_vendor event_name
    event_format event_version event_fingerprint true_tstamp
"""
# Each field's columns, the best first.
_NEEDED = {"timestamp": "derived_tstamp start_tstamp collector_tstamp", "article_id": "page_url page_urlpath"}
_OPTIONAL = {
    "event_type": "event_name event",
    "user_id": "user_id",
    "cookie_id": "domain_userid user_identifier",
    "title": "page_title",
    "read_seconds": "engaged_time_in_s",
    "user_agent": "useragent",
    "is_bot": "spider_or_robot br_type",
}


def plan(table: Table, options: Options) -> Plan | None:
    if table.separator and not has_columns(table, "domain_userid") and has_width(table, len(_ENRICHED.split())):
        table = without_header(table, _ENRICHED.split())
    if not find(table.columns, _NEEDED["timestamp"].split()):
        return None
    wanted = {field: find(table.columns, names.split()) or "" for field, names in _OPTIONAL.items()}
    wanted |= {field: find(table.columns, names.split()) or names.split()[0] for field, names in _NEEDED.items()}
    if not wanted["user_id"] and not wanted["cookie_id"] and "user_id" not in options.map:
        wanted["cookie_id"] = "domain_userid"
    columns = require(table, "Snowplow", wanted | options.map)
    action, kind = find(table.columns, ["se_action"]), columns.get("event_type")

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        """A structured event goes by its action, such as `subscribe`."""
        if not action or not kind:
            return batch
        named = pl.when(batch[kind].is_in(["event", "struct"])).then(texts(batch[action]))
        return batch.with_columns(named.fill_null(batch[kind]).alias(kind))

    return Plan("snowplow", "events", table, columns, prepare=prepare)
