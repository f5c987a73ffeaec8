{# Collection begins and ends while the device works, and not at one instant on both sides. Work
   that is this close to either edge can lack records in a sound capture. #}
{% set MARGIN_NS = 10 ** 6 %}
