{% from "change.html" import words, references %}
{% macro content(items) -%}
<ul>
{% for item in items %}
<li>
  {%- for flag in item.flags %}<strong>{{ flag|capitalize }}:</strong> {% endfor %}
  {%- if item.prefix %}<em>{{ item.prefix }}:</em> {% endif %}
  {%- for line in item.text|lines %}{% if not loop.first %}<br>{% endif %}{{ words(line) }}{% endfor %}
  {%- if item.refs %} ({{ references(item.refs) }}){% endif %}
  {%- if item.marks or item.details %} <small>{{ (item.marks + item.details)|join(" · ") }}</small>{% endif -%}
</li>
{% endfor %}
</ul>
{%- endmacro %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>{{ title }}</title>
  <updated>{{ updated }}</updated>
  <author><name>relhist</name></author>
  <generator version="{{ version }}">relhist</generator>
  {% for entry in entries %}
  <entry>
    <id>{{ entry.id }}</id>
    <title>{{ entry.title }}</title>
    <updated>{{ entry.updated }}</updated>
    {% if entry.published %}
    <published>{{ entry.published }}</published>
    {% endif %}
    <content type="html">{{ content(entry.changes)|as_text }}</content>
  </entry>
  {% endfor %}
</feed>
