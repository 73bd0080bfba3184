package io.qdag.testkit.report;

import io.qdag.testkit.file.TestCase;
import io.qdag.testkit.run.CaseResult;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Results in the XML that build servers read: a suite for each test file. */
public final class JUnitXml {
    private JUnitXml() {}

    public static String of(List<CaseResult> results) {
        var text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            open(xml, "testsuites", "qdag", results);
            for (var suite : results.stream()
                    .collect(Collectors.groupingBy(
                            result -> result.testCase().span().file(), LinkedHashMap::new, Collectors.toList()))
                    .entrySet()) {
                open(xml, "testsuite", suite.getKey(), suite.getValue());
                for (CaseResult result : suite.getValue()) {
                    write(xml, result);
                }
                xml.writeEndElement();
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException failure) {
            throw new IllegalStateException(failure);
        }
        return text + "\n";
    }

    private static void open(XMLStreamWriter xml, String element, String name, List<CaseResult> results)
            throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement(element);
        xml.writeAttribute("name", allowed(name));
        xml.writeAttribute("tests", Integer.toString(results.size()));
        xml.writeAttribute(
                "failures",
                Long.toString(
                        results.stream().filter(result -> !result.passed()).count()));
        xml.writeAttribute("errors", "0");
        xml.writeAttribute(
                "time", seconds(results.stream().map(CaseResult::duration).reduce(Duration.ZERO, Duration::plus)));
    }

    private static void write(XMLStreamWriter xml, CaseResult result) throws XMLStreamException {
        TestCase testCase = result.testCase();
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        xml.writeAttribute("name", allowed(testCase.name()));
        xml.writeAttribute("classname", allowed(testCase.scenario().request().graph()));
        xml.writeAttribute("file", allowed(testCase.span().file()));
        xml.writeAttribute("line", Integer.toString(testCase.span().line()));
        xml.writeAttribute("time", seconds(result.duration()));
        if (!result.passed()) {
            xml.writeStartElement("failure");
            xml.writeAttribute(
                    "message",
                    allowed(result.report().lines().limit(2).map(String::strip).collect(Collectors.joining(" "))));
            xml.writeCharacters(allowed(result.report()));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).toPlainString();
    }

    /** XML cannot hold these characters even as references. */
    private static String allowed(String text) {
        return text.replaceAll("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF\\p{Cs}]", "\uFFFD");
    }
}
