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
    <content type="html">{{ entry.content }}</content>
  </entry>
  {% endfor %}
</feed>
