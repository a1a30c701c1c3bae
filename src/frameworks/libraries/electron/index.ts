// Checked against the types of electron 41.7.1.
// Recognised: IPC in both directions by channel, `contextBridge`, application and window events.
// Not recognised: menus.
import { addContextBridge } from './context-bridge.ts';
import type { Library } from '../../engine/library.ts';

const toMain = { kind: 'ipc', channel: 'main', key: '{arg0}' };
const toRenderer = { kind: 'ipc', channel: 'renderer', key: '{arg0}' };

export const electron: Library = {
  name: 'electron',
  sorts: [
    { sort: 'electron', path: ['<electron>', '<electron/{main,renderer}>'] },
    { sort: 'main', path: ['$electron.ipcMain', '$electron.IpcMain#'] },
    { sort: 'renderer', path: ['$electron.ipcRenderer', '$electron.IpcRenderer#'] },
    { sort: 'event', path: ['$main.{on,once,handle,handleOnce}@0', '$electron.IpcMain*Event#'] },
    {
      sort: 'window',
      path: ['$electron.BrowserWindow#', '$electron.BrowserWindow.{getFocusedWindow,getAllWindows,from*}()'],
    },
    { sort: 'contents', path: ['$window.webContents', '$event.sender', '$electron.WebContents#'] },
  ],
  entries: [
    {
      call: '$electron.app.{on,once}',
      category: 'lifecycle_hook',
      label: 'app {arg0|=event}',
      trigger: 'application event',
      handlers: 'arg1',
    },
    {
      call: '$window.{on,once}',
      category: 'ui_event',
      label: 'window {arg0|=event}',
      trigger: 'window event',
      handlers: 'arg1',
    },
    {
      call: '$electron.globalShortcut.register',
      category: 'ui_event',
      label: 'shortcut {arg0|=(computed)}',
      trigger: 'keyboard',
      handlers: 'arg1',
    },
  ],
  publishes: [
    { ...toMain, call: '$renderer.{send,sendSync,invoke,postMessage}', payload: 'arg1' },
    { ...toRenderer, call: ['$contents.{send,postMessage}', '$event.reply'], payload: 'arg1' },
  ],
  subscribes: [
    { ...toMain, call: '$main.{on,once,handle,handleOnce}', handlers: 'arg1', category: 'ipc_handler' },
    { ...toRenderer, call: '$renderer.{on,once}', handlers: 'arg1', category: 'ipc_handler' },
  ],
  effects: [
    { call: '$electron.app.{quit,exit,relaunch}', category: 'process_control', target: 'app', operation: '{member}' },
    {
      call: '$electron.shell.{openExternal,openPath}',
      category: 'process_control',
      target: '{arg0}',
      operation: '{member}',
    },
    { call: '$electron.Notification#.show', category: 'notification', target: 'desktop', operation: 'show' },
    {
      call: ['$window.{loadURL,loadFile}', '$contents.{loadURL,loadFile}'],
      category: 'ui_state_change',
      target: '{arg0}',
      operation: 'navigate',
    },
  ],
  prepare: addContextBridge,
};
