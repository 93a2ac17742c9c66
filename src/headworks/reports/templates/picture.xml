{# A group of Word's own shapes, so that the picture needs no image library or font, and can be edited. #}
{% macro frame(x, y, width, height) -%}
<a:xfrm><a:off x="{{ x | emu }}" y="{{ y | emu }}"/><a:ext cx="{{ width | emu }}" cy="{{ height | emu }}"/></a:xfrm>
{%- endmacro %}
{% macro stroke() -%}
<a:ln w="6350"><a:solidFill><a:srgbClr val="8A94A0"/></a:solidFill></a:ln>
{%- endmacro %}
{% macro words(lines, size, colour, anchor) -%}
<wps:txbx><w:txbxContent>
{% for line in lines %}
<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="{{ ((size + 2) * 20) | int }}" w:lineRule="exact"/><w:jc w:val="center"/></w:pPr><w:r><w:rPr><w:color w:val="{{ colour }}"/><w:sz w:val="{{ (size * 2) | int }}"/></w:rPr><w:t>{{ line }}</w:t></w:r></w:p>
{% endfor %}
</w:txbxContent></wps:txbx>
<wps:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="{{ anchor }}"><a:noAutofit/></wps:bodyPr>
{%- endmacro %}
<w:drawing xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:wpg="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"
  xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">
<wp:inline distT="0" distB="0" distL="0" distR="0">
<wp:extent cx="{{ drawn.width | emu }}" cy="{{ drawn.height | emu }}"/>
<wp:docPr id="{{ ids() }}" name="{{ name }}"/>
<a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup">
<wpg:wgp>
<wpg:cNvGrpSpPr/>
<wpg:grpSpPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ drawn.width | emu }}" cy="{{ drawn.height | emu }}"/><a:chOff x="0" y="0"/><a:chExt cx="{{ drawn.width | emu }}" cy="{{ drawn.height | emu }}"/></a:xfrm></wpg:grpSpPr>
{% for line in drawn.lines %}
<wps:wsp><wps:cNvPr id="{{ ids() }}" name="edge"/><wps:cNvCnPr/><wps:spPr>{{ frame(line.x, line.y, line.width, line.height) }}<a:prstGeom prst="line"><a:avLst/></a:prstGeom>{{ stroke() }}</wps:spPr><wps:bodyPr/></wps:wsp>
{% endfor %}
{% for label in drawn.labels %}
<wps:wsp><wps:cNvPr id="{{ ids() }}" name="relation"/><wps:cNvSpPr txBox="1"/><wps:spPr>{{ frame(label.x - 4, label.y - 10, label.width + 8, 9.5) }}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln></wps:spPr>{{ words([label.text], layout.EDGE_FONT_SIZE, "55606C", "b") }}</wps:wsp>
{% endfor %}
{% for box in drawn.boxes %}
<wps:wsp><wps:cNvPr id="{{ ids() }}" name="entity"/><wps:cNvSpPr/><wps:spPr>{{ frame(box.x, box.y, box.width, box.height) }}<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val 10000"/></a:avLst></a:prstGeom><a:solidFill><a:srgbClr val="{{ box.fill }}"/></a:solidFill>{{ stroke() }}</wps:spPr>{{ words(box.lines, layout.FONT_SIZE, "1C232B", "ctr") }}</wps:wsp>
{% endfor %}
</wpg:wgp>
</a:graphicData></a:graphic>
</wp:inline>
</w:drawing>
