---- MODULE SVG ----
(* Pictures of states, as records. The operators that lay out or write them cannot be computed. *)
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

SVGElem(name, attrs, children, innerText) ==
    [name |-> name, attrs |-> attrs, children |-> children, innerText |-> innerText]

LOCAL Shape(name, numbers, attrs, text) ==
    SVGElem(name, [k \in DOMAIN numbers |-> ToString(numbers[k])] @@ attrs, <<>>, text)

Line(x1, y1, x2, y2, attrs) == Shape("line", [x1 |-> x1, y1 |-> y1, x2 |-> x2, y2 |-> y2], attrs, "")
Circle(cx, cy, r, attrs) == Shape("circle", [cx |-> cx, cy |-> cy, r |-> r], attrs, "")
Rect(x, y, w, h, attrs) == Shape("rect", [x |-> x, y |-> y, width |-> w, height |-> h], attrs, "")
Text(x, y, text, attrs) == Shape("text", [x |-> x, y |-> y], attrs, text)
Image(x, y, w, h, href, attrs) ==
    [Rect(x, y, w, h, "xlink:href" :> href @@ attrs) EXCEPT !.name = "image"]
Group(children, attrs) == SVGElem("g", attrs, children, "")
Svg(children, attrs) == SVGElem("svg", attrs, children, "")
SVGDoc(children, x, y, w, h, attrs) ==
    LET box == ToString(x) \o " " \o ToString(y) \o " " \o ToString(w) \o " " \o ToString(h)
    IN  Svg(<<children>>, [viewBox |-> box, xmlns |-> "http://www.w3.org/2000/svg"]
                          @@ "xmlns:xlink" :> "http://www.w3.org/1999/xlink" @@ attrs)

PointOnLine(from, to, segment) ==
    [k \in {"x", "y"} |-> from[k] + (to[k] - from[k]) \div segment]

SVGElemToString(elem) == CHOOSE v : FALSE
SVGSerialize(svg, frameNamePrefix, frameNumber) == CHOOSE v : FALSE
NodeOfRingNetwork(cx, cy, r, n, m) == CHOOSE v : FALSE
NodesOfDirectedMultiGraph(nodes, edges, options) == CHOOSE v : FALSE
====
