{# Tensors' shapes, which are lists of dimensions here. #}

{# The widest head of attention. A wider last dimension holds all heads. #}
{% set HEAD_SIZE = 576 %}

{# From `8,1024;64`. A dimension that is not known is NULL. #}
{% macro parsed(text) -%}
[
    [
      CASE WHEN TRY_CAST(size AS BIGINT) >= 0 THEN TRY_CAST(size AS BIGINT) END
      FOR size IN string_split(shape, ',') IF size <> ''
    ]
    FOR shape IN string_split({{ text }}, ';')
  ]
{%- endmacro %}

{# As a DOUBLE, which cannot overflow. #}
{% macro elements(shape) -%}
CASE
    WHEN list_count({{ shape }}) = len({{ shape }}) THEN coalesce(list_product({{ shape }}), 1)
  END
{%- endmacro %}

{# A matrix in FRACTAL_NZ is stored as columns of tiles, and padded to whole tiles. #}
{% macro as_matrix(shape, format) -%}
CASE
    WHEN contains({{ format }}, 'FRACTAL_NZ') AND len({{ shape }}) >= 4 THEN {{ shape }}[:-5]
      || [{{ shape }}[-3]::DOUBLE * {{ shape }}[-2], {{ shape }}[-4]::DOUBLE * {{ shape }}[-1]]
    ELSE {{ shape }}::DOUBLE[]
  END
{%- endmacro %}
