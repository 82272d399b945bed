const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export async function retry(action, tries = 3) {
  for (let n = 1; ; n++) {
    try {
      return await action();
    } catch (error) {
      if (n === tries) throw error;
      await pause(100 * 2 ** n);
    }
  }
}
