// Tells VS Code how to start `brevet debug`, which does all the rest.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");

/**
 * VS Code says nothing when an adapter does not start, so the program is tried first.
 * @param {vscode.DebugSession} session
 */
async function createDebugAdapterDescriptor({ configuration, workspaceFolder }) {
  const usual = vscode.workspace.getConfiguration("brevet", workspaceFolder).get("command");
  const [command, options] = [configuration.command ?? usual, { cwd: workspaceFolder?.uri.fsPath }];
  await promisify(execFile)(command, ["debug", "--help"], options).catch(() => {
    const key = configuration.command ? "`command` in launch.json" : "the setting `brevet.command`";
    throw new Error(
      `Cannot run \`${command} debug\`. Put it on PATH, or its whole path in ${key}.`,
    );
  });
  return new vscode.DebugAdapterExecutable(command, ["debug"], options);
}

/** @param {vscode.ExtensionContext} context */
exports.activate = ({ subscriptions }) => {
  subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("brevet", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("brevet", {
      // With no launch.json, F5 plays the open folder.
      resolveDebugConfiguration: (_, given) =>
        given.request
          ? given
          : { ...given, name: "Play", type: "brevet", request: "launch", packs: ["."], page: true },
    }),
  );
};
