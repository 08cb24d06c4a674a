package dev.slipway.cli.fleet;

import dev.slipway.core.text.Prose;
import dev.slipway.hosting.settings.Form;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The values that describe a hub, as options. One of another shape is wrong usage. */
final class Words {
  private Words() {}

  abstract static class Shape implements ITypeConverter<String> {
    private final Form form;

    Shape(Form form) {
      this.form = form;
    }

    @Override
    public String convert(String value) {
      if (!form.fits(value)) {
        throw new TypeConversionException(Prose.quote(value) + " is not " + form.example());
      }
      return value;
    }
  }

  static final class Namespace extends Shape {
    Namespace() {
      super(Form.NAMESPACE);
    }
  }

  static final class Image extends Shape {
    Image() {
      super(Form.IMAGE);
    }
  }

  static final class Version extends Shape {
    Version() {
      super(Form.VERSION);
    }
  }

  static final class Size extends Shape {
    Size() {
      super(Form.SIZE);
    }
  }

  static final class Folder extends Shape {
    Folder() {
      super(Form.FOLDER);
    }
  }

  static final class Route extends Shape {
    Route() {
      super(Form.ROUTE);
    }
  }

  static final class Proxy extends Shape {
    Proxy() {
      super(Form.PROXY);
    }
  }

  static final class Server implements ITypeConverter<String> {
    @Override
    public String convert(String value) {
      // Not quoted, since it may have a login in it.
      return Form.server(value)
          .orElseThrow(
              () ->
                  new TypeConversionException("it is not an address such as hub.example.com:5443"));
    }
  }
}
