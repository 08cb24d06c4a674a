package dev.slipway.fleet.override;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.fleet.api.policy.Overriders;
import dev.slipway.fleet.api.policy.Overriders.ImageComponent;
import dev.slipway.fleet.api.policy.Overriders.Operator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageNameTest {
  private static final String DIGEST = "sha256:" + "0a".repeat(32);

  private static ImageName change(
      ImageName image, ImageComponent part, Operator operator, String value) {
    return image.with(new Overriders.Image(null, part, operator, value));
  }

  /** A # stands for a digest. */
  @ParameterizedTest
  @CsvSource({
    "nginx, REGISTRY, REPLACE, r.example, r.example/nginx",
    "library/nginx:1, REGISTRY, REPLACE, r.example/proxy, r.example/proxy/library/nginx:1",
    "localhost/nginx, REGISTRY, ADD, :5000, localhost:5000/nginx",
    "[::1]:5000/a/b:1@#, REGISTRY, REMOVE, '', a/b:1@#",
    "r.example:5000/a, REPOSITORY, ADD, /b, r.example:5000/a/b",
    "a.b:5000, REPOSITORY, REPLACE, c, c:5000",
    "r.example:5000/a, TAG, REPLACE, v2, r.example:5000/a:v2",
    "a:1@#, TAG, ADD, -arm, a:1-arm",
    "a:1@#, TAG, REPLACE, 2, a:2",
    "a:1, TAG, REPLACE, #, a@#",
    "a:1@#, TAG, REMOVE, '', a"
  })
  void changesOnePart(
      String image, ImageComponent part, Operator operator, String value, String result) {
    assertThat(
            change(
                ImageName.parse(image.replace("#", DIGEST)),
                part,
                operator,
                value.replace("#", DIGEST)))
        .hasToString(result.replace("#", DIGEST));
  }

  @ParameterizedTest
  @CsvSource({
    "a, REPOSITORY, REMOVE, ''",
    "a, TAG, REPLACE, a b",
    "a, REGISTRY, REPLACE, https://r.example",
    "a@#, TAG, ADD, b"
  })
  void refusesAnInvalidResult(String image, ImageComponent part, Operator operator, String value) {
    ImageName parsed = ImageName.parse(image.replace("#", DIGEST));
    assertThatThrownBy(() -> change(parsed, part, operator, value))
        .isInstanceOf(OverrideException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Nginx",
        "a:",
        "a@",
        "/a",
        "a/",
        "a//b",
        "a@sha256:1",
        "r.example:x/a",
        "a:-1"
      })
  void refusesAnInvalidReference(String image) {
    assertThatThrownBy(() -> ImageName.parse(image)).isInstanceOf(OverrideException.class);
  }

  @Provide
  Arbitrary<ImageName> images() {
    Arbitrary<String> word = Arbitraries.strings().withChars("ab01").ofMinLength(1).ofMaxLength(5);
    Arbitrary<String> repository =
        Combinators.combine(word, Arbitraries.of("/", "-", "--", "_", "__", "/x."), word)
            .as((first, separator, last) -> first + separator + last);
    return Combinators.combine(
            Arbitraries.of(
                "", "localhost", "r:5000", "r.example", "10.0.0.1:443", "[fd00::1]", "Host"),
            Arbitraries.oneOf(word, repository),
            Arbitraries.oneOf(word, Arbitraries.of("", "5000", "V1.2_3-rc")),
            Arbitraries.of("", DIGEST))
        .as(ImageName::new);
  }

  @Property(seed = "1")
  void readsWhatItWrites(@ForAll("images") ImageName image) {
    assertThat(ImageName.parse(image.toString())).isEqualTo(image);
  }

  @Property(seed = "1")
  void replacingAPartLeavesTheOthers(
      @ForAll("images") ImageName image, @ForAll("images") ImageName other) {
    assertThat(change(image, ImageComponent.REGISTRY, Operator.REPLACE, other.registry()))
        .isEqualTo(
            new ImageName(other.registry(), image.repository(), image.tag(), image.digest()));
    assertThat(change(image, ImageComponent.REPOSITORY, Operator.REPLACE, other.repository()))
        .isEqualTo(
            new ImageName(image.registry(), other.repository(), image.tag(), image.digest()));
    assertThat(change(image, ImageComponent.TAG, Operator.REPLACE, other.tag()))
        .isEqualTo(new ImageName(image.registry(), image.repository(), other.tag(), ""));
  }

  @Property(seed = "1")
  void anyTextIsKeptOrRefused(
      @ForAll @Chars({'a', 'A', '1', '.', ':', '/', '@', '-', '['}) @StringLength(max = 8)
          String text) {
    try {
      assertThat(ImageName.parse(text)).hasToString(text);
    } catch (OverrideException e) {
      assertThat(e).hasMessage("it holds no valid image reference");
    }
  }
}
