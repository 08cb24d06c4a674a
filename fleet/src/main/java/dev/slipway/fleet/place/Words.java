package dev.slipway.fleet.place;

/** Grammar for verdicts and messages. */
final class Words {
  private Words() {}

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
