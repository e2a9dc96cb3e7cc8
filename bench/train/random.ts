/** Numbers in [0, 1) from a fixed seed, so that training gives the same model every time. */
export function seededRandom(): () => number {
  let state = 0x2545f491;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
