const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("relboot").get("command"), args: ["lsp"] };
  client = new LanguageClient("relboot", "relboot", server, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ language: "rspec", scheme })),
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.{rspec,txt}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
