{# The host's calls into the runtime. #}

{# What one of ACL's calls does, by its name. #}
{% macro acl_role(name) -%}
CASE
      WHEN regexp_matches({{ name }}, '^acl(op|rtc)Compile') THEN 'compile'
      WHEN regexp_matches({{ name }}, '^aclrt(Synchronize|Memcpy(2d)?$)') THEN 'synchronize'
    END
{%- endmacro %}

{# The latest that a call can have submitted a task, where nothing recorded when it did. #}
{% macro submitted_ns(call_start_ns, call_end_ns, task_start_ns) -%}
greatest({{ call_start_ns }}, least({{ call_end_ns }}, {{ task_start_ns }}))
{%- endmacro %}
