package dev.slipway.cli.notices;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * What the POM of a jar in Maven's local repository says of it.
 *
 * @param licences their names, its parent's if it has none. Of several, a user may choose any
 */
record Pom(String group, String artifact, String version, List<String> licences) {
  /** The folders above a jar are {@code GROUP/ARTIFACT/VERSION}. */
  static Pom beside(Path jar) throws IOException {
    Path folder = requireNonNull(jar.getParent());
    String version = String.valueOf(folder.getFileName());
    String artifact = String.valueOf(requireNonNull(folder.getParent()).getFileName());
    Element project = read(folder.resolve(artifact + "-" + version + ".pom"));
    String own = text(project, "groupId");
    String group = own.isEmpty() ? text(project, "parent", "groupId") : own;
    Path repository = folder.resolve("../../" + group.replaceAll("[^.]+\\.?", "../")).normalize();
    return new Pom(group, artifact, version, licences(project, repository));
  }

  String coordinates() {
    return group + ":" + artifact + ":" + version;
  }

  private static List<String> licences(Element project, Path repository) throws IOException {
    List<String> names =
        find(project, "licenses", "license").map(licence -> text(licence, "name")).toList();
    String artifact = text(project, "parent", "artifactId");
    if (!names.isEmpty() || artifact.isEmpty()) {
      return names;
    }
    String version = text(project, "parent", "version");
    String group = text(project, "parent", "groupId").replace('.', '/');
    Path parent = Path.of(group, artifact, version, artifact + "-" + version + ".pom");
    return licences(read(repository.resolve(parent)), repository);
  }

  private static Element read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultInstance();
      parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      return parsers.newDocumentBuilder().parse(in).getDocumentElement();
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException(file + " is no POM: " + e.getMessage(), e);
    }
  }

  private static String text(Element from, String... path) {
    return find(from, path)
        .map(found -> found.getTextContent().strip().replaceAll("\\s+", " "))
        .findFirst()
        .orElse("");
  }

  private static Stream<Element> find(Element from, String... path) {
    Stream<Element> found = Stream.of(from);
    for (String name : path) {
      found = found.flatMap(Pom::children).filter(child -> child.getTagName().equals(name));
    }
    return found;
  }

  private static Stream<Element> children(Element parent) {
    NodeList nodes = parent.getChildNodes();
    return IntStream.range(0, nodes.getLength())
        .mapToObj(nodes::item)
        .filter(Element.class::isInstance)
        .map(Element.class::cast);
  }
}
