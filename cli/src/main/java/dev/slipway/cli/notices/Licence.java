package dev.slipway.cli.notices;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The licences under which a library may be shipped with Slipway. */
enum Licence {
  APACHE_2("Apache-2.0", "(the )?apache( software)?( license)?,?[ -](version )?2\\.0", Duty.NONE),
  MIT("MIT", "(the )?mit( license)?|bouncy castle licence", Duty.TEXT),
  MIT_0("MIT-0", "mit-0", Duty.NONE),
  BSD_2("BSD-2-Clause", "bsd[ -]2-clause( license)?", Duty.TEXT),
  BSD_3("BSD-3-Clause", "bsd[ -]3-clause( license)?|bsd new license|new bsd license", Duty.TEXT),
  EPL_2("EPL-2.0", "epl-2\\.0|eclipse public license[ ,-]*(v|version)? ?2\\.0", Duty.SOURCE);

  /** What a licence asks for, beyond passing on the jar's own notices and Slipway's LICENSE. */
  enum Duty {
    NONE,
    /** Its text, with the library's own copyright line. */
    TEXT,
    /** Word of where the source is. */
    SOURCE
  }

  private final String spdx;
  private final Pattern names;
  private final Duty duty;

  Licence(String spdx, String names, Duty duty) {
    this.spdx = spdx;
    this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
    this.duty = duty;
  }

  /** By the name that a POM gives it. */
  static Optional<Licence> named(String name) {
    return Stream.of(values()).filter(licence -> licence.names.matcher(name).matches()).findFirst();
  }

  String spdx() {
    return spdx;
  }

  Duty duty() {
    return duty;
  }
}
