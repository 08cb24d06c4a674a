package dev.slipway.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Pattern NAMED_PAGE = Pattern.compile("\\bdocs/[a-z-]+\\.md(#[\\w-]+)?");

  @Test
  void everyRelativeLinkLeadsToAFileAndItsHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      page.links().stream()
          .filter(link -> !link.matches("https?://.*") && !resolves(page.file(), link))
          .forEach(link -> broken.add(page + ": " + link));
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void aLinkIsBrokenWithoutItsFileOrItsHeading() {
    Path readme = Page.ROOT.resolve("README.md");

    assertThat(resolves(readme, "docs/commands.md#exit-codes")).isTrue();
    assertThat(resolves(readme, "docs/commands.md#exit")).isFalse();
    assertThat(resolves(readme, "commands.md")).isFalse();
    assertThat(resolves(readme, "#exit-codes")).isFalse();
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Page index = Page.at("docs/README.md");
    Path docs = index.file().getParent();

    List<Path> listed = index.links().stream().map(docs::resolve).toList();

    assertThat(
            Page.all().stream()
                .map(Page::file)
                .filter(file -> file.startsWith(docs) && !file.equals(index.file()))
                .filter(file -> !listed.contains(file)))
        .isEmpty();
  }

  @Test
  void thePagesThatTheProductNamesExist() throws IOException {
    List<String> named = new ArrayList<>();
    try (Stream<Path> modules = Files.list(Page.ROOT)) {
      for (Path sources :
          modules.map(module -> module.resolve("src/main")).filter(Files::isDirectory).toList()) {
        try (Stream<Path> files = Files.walk(sources)) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            NAMED_PAGE
                .matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                .results()
                .forEach(found -> named.add(found.group()));
          }
        }
      }
    }

    assertThat(named).isNotEmpty().allMatch(link -> resolves(Page.ROOT.resolve("README.md"), link));
  }

  private static boolean resolves(Path from, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
  }
}
