// Preloaded into a waiting command. It creates the file WATCHING_MARK once the command watches the board.
const fs = require('node:fs');

if (process.env.WATCHING_IS_DEAF) {
  const { watch } = fs;
  fs.watch = (folder) => watch(folder);
}

const announce = () => fs.writeFileSync(process.env.WATCHING_MARK, '');
// A command that ends without waiting is then judged by its output.
process.on('exit', announce);

const timer = setInterval(() => {
  if (!process.getActiveResourcesInfo().includes('FSEventWrap')) return;
  announce();
  clearInterval(timer);
}, 20).unref();
