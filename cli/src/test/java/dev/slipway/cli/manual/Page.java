package dev.slipway.cli.manual;

import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBody;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown file of this repository, read as GitHub shows it. */
public record Page(Path file, Node document) {
  public static final Path ROOT = Path.of(System.getProperty("slipway.root")).normalize();
  private static final Parser PARSER =
      Parser.builder().extensions(List.of(TablesExtension.create())).build();

  /** The page at a path from the repository's root. */
  public static Page at(String path) {
    return read(ROOT.resolve(path));
  }

  static Page read(Path file) {
    return new Page(file, PARSER.parse(Yaml.text(file)));
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(at("README.md")));
    for (String folder : List.of("docs", "examples", "cases", "lab")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
        files
            .filter(file -> file.toString().endsWith(".md"))
            .sorted()
            .map(Page::read)
            .forEach(pages::add);
      }
    }
    return pages;
  }

  /** The lines of all code blocks, with continued ones joined. */
  public List<String> blockLines() {
    return Stream.concat(
            within(document, FencedCodeBlock.class).map(FencedCodeBlock::getLiteral),
            within(document, IndentedCodeBlock.class).map(IndentedCodeBlock::getLiteral))
        .flatMap(block -> block.replaceAll("\\\\\n *", "").lines())
        .filter(line -> !line.isBlank())
        .toList();
  }

  List<String> codeSpans() {
    return codeIn(document);
  }

  static List<String> codeIn(Node node) {
    return within(node, Code.class).map(Code::getLiteral).toList();
  }

  /** The targets of its links and pictures. */
  List<String> links() {
    return Stream.concat(
            within(document, Link.class).map(Link::getDestination),
            within(document, Image.class).map(Image::getDestination))
        .toList();
  }

  /** As GitHub names its headings, which numbers those that repeat. */
  List<String> anchors() {
    Map<String, Integer> seen = new HashMap<>();
    List<String> anchors = new ArrayList<>();
    for (Heading heading : within(document, Heading.class).toList()) {
      String name =
          textOf(heading).toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
      int count = seen.merge(name, 1, Integer::sum);
      anchors.add(count == 1 ? name : name + "-" + (count - 1));
    }
    return anchors;
  }

  /** The rows of the tables whose first column has this heading. */
  List<TableRow> rowsUnder(String column) {
    return within(document, TableBody.class)
        .filter(body -> textOf(body.getPrevious().getFirstChild().getFirstChild()).equals(column))
        .flatMap(body -> within(body, TableRow.class))
        .toList();
  }

  static String textOf(Node node) {
    return within(node, Node.class)
        .map(
            part ->
                switch (part) {
                  case Text text -> text.getLiteral();
                  case Code code -> code.getLiteral();
                  default -> "";
                })
        .collect(Collectors.joining());
  }

  private static <T> Stream<T> within(Node node, Class<T> type) {
    return Stream.concat(
        Stream.of(node).filter(type::isInstance).map(type::cast),
        Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext)
            .flatMap(child -> within(child, type)));
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
